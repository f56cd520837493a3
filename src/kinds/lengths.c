#include "kinds/lengths.h"

#include <math.h>

/* The greatest value of a time or a count. */
static float most(const ag_param *param) {
    if (!param->info)
        return 0;
    if (param->bind || (param->base == AG_BASE_CURVE && !ag_stays_between_keys(&param->curve)))
        return param->info->max;
    if (param->ends)
        return fmaxf(most(&param->ends[0]), most(&param->ends[1]));
    float found = param->base == AG_BASE_RANGE ? param->max[0] : param->base == AG_BASE_CURVE ? 0 : param->value[0];
    for (int i = 0; i < param->curve.key_count; i++)
        found = AG_MAX(found, param->curve.keys[i].value[0]);
    return found;
}

/* Apart, so that the recursions below take little stack. */
static AG_NEVER_INLINE float most_of(const ag_element *element, ag_param_id id) {
    ag_param param = ag_param_of(element->effect, element->def, id);
    return most(&param);
}

static float last_burst(const ag_element *element) {
    const ag_element_def *def = element->def;
    float last = 0;
    for (int i = 0; i < ag_entry_count(element, AG_BURSTS); i++)
        last = fmaxf(last, most(ag_entries(def, AG_BURST_TIME) + i) +
                               most(ag_entries(def, AG_BURST_EVERY) + i) * most(ag_entries(def, AG_BURST_REPEAT) + i));
    return last;
}

/* From the end of its emission until nothing of it, or of its children, is left. */
static float afterlife(const ag_element *element) {
    if (element->def->kind == AG_KIND_CUE) /* the game hears each */
        return AG_FOREVER;
    float own = most_of(element, AG_LIFETIME) + most_of(element, AG_HISTORY), after = 0;
    own += element->def->kind == AG_KIND_CLONES ? most_of(element, AG_COUNT) * most_of(element, AG_DELAY) : 0;
    own += ag_choice(element, AG_COLLISION_EVENTS) ? AG_COLLISION_SECONDS : 0;
    for (const ag_element *child = element->first_child; child; child = child->next_sibling)
        after = fmaxf(after, last_burst(child) + afterlife(child));
    for (const ag_roster *roster = element->first_roster; roster; roster = roster->next_sibling)
        after = AG_MAX(after, roster->lingers);
    return own + after;
}

/* The greatest measure of the elements that play in a roster's instances or in their twins. */
static float longest_in(const ag_roster *roster, float (*measure)(const ag_element *)) {
    float longest = 0;
    AG_EACH_MEMBER(element, roster) {
        longest = element->parent ? longest : fmaxf(longest, measure(element));
    }
    for (const ag_roster *twins = roster->first_twins; twins; twins = twins->next_sibling)
        longest = fmaxf(longest, measure(twins->first_element));
    return longest;
}

/* From its instance's birth until its emission ends by itself. */
static float run_length(const ag_element *element) {
    if (element->def->never_ends)
        return AG_FOREVER;
    if (ag_written(element->def, AG_DURATION)->written)
        return most_of(element, AG_START) + most_of(element, AG_DURATION);
    float length = last_burst(element);
    for (const ag_roster *roster = ag_is_node(element) ? element->first_roster : NULL; roster;
         roster = roster->next_sibling)
        length = fmaxf(length, longest_in(roster, run_length));
    return most_of(element, AG_START) + length;
}

static float whole_length(const ag_element *element) {
    return run_length(element) + afterlife(element);
}

float ag_longest_linger(const ag_roster *roster) {
    return fminf(longest_in(roster, roster->link.on == AG_ON_FLIGHT ? afterlife : whole_length), AG_FOREVER);
}
