/* SDL2's renderer draws the effect, with afterglow::core alone. Run it from examples/. */
#include <SDL.h>
#include <afterglow/afterglow.h>

/* SDL's copies of the world's textures, by asset index. */
static struct {
    SDL_Texture *texture;
    uint32_t id, version;
} copies[0x10000];

static SDL_Texture *texture_of(SDL_Renderer *renderer, const ag_world *world, ag_asset handle) {
    if (!handle.id)
        return NULL;
    int index = AG_ASSET_INDEX(handle);
    const ag_asset_info *asset = &ag_get_assets(world).assets[index];
    const ag_texture_desc *image = &asset->texture;
    if (image->native || !image->pixels)
        return (SDL_Texture *)image->native;
    if (copies[index].id != handle.id || copies[index].version != asset->version) {
        SDL_DestroyTexture(copies[index].texture);
        copies[index].texture =
            SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, image->width, image->height);
        SDL_UpdateTexture(copies[index].texture, NULL, image->pixels, image->width * 4);
        copies[index].id = handle.id;
        copies[index].version = asset->version;
    }
    return copies[index].texture;
}

static void draw_batch(SDL_Renderer *renderer, const ag_world *world, const ag_flat_batch *batch) {
    /* Screen shows as additive and the darkening blends as normal; see docs/engines.md. */
    bool brightens = batch->blend == AG_BLEND_ADDITIVE || batch->blend == AG_BLEND_SCREEN;
    SDL_BlendMode blend = brightens ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
    SDL_Texture *texture = texture_of(renderer, world, batch->texture);
    if (texture) {
        SDL_SetTextureBlendMode(texture, blend);
        SDL_SetTextureScaleMode(texture, batch->smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    }
    SDL_SetRenderDrawBlendMode(renderer, blend);
    SDL_RenderGeometry(renderer, texture, (const SDL_Vertex *)batch->vertices, batch->vertex_count, batch->indices,
                       batch->index_count);
}

static void draw(SDL_Renderer *renderer, ag_world *world) {
    ag_camera camera = ag_camera_2d(0, 640, 480, 0);
    int count, i = 0;
    ag_build_draw_list(world, &camera);
    const ag_flat_batch *batches = ag_build_triangles(world, 640, 480, &count);

    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    while (i < count && batches[i].order < 0)
        draw_batch(renderer, world, &batches[i++]);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(renderer, 0, 204, 51, 255);
    SDL_RenderFillRect(renderer, &(SDL_Rect){280, 200, 80, 80});
    while (i < count)
        draw_batch(renderer, world, &batches[i++]);
    SDL_RenderPresent(renderer);
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window =
        SDL_CreateWindow("Afterglow on SDL2", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 480, 0);
    SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);

    ag_error error;
    ag_world *world = ag_world_create(&(ag_world_desc){.y_down = true});
    ag_effect effect = ag_effect_load(world, "love/effect.json", &error);
    if (!renderer || !effect.id) {
        SDL_Log("%s", renderer ? error.text : SDL_GetError());
        return 1;
    }
    ag_pose pose = ag_default_pose();
    pose.position[0] = 320;
    pose.position[1] = 240;
    ag_spawn(world, effect, &(ag_spawn_desc){.pose = &pose});

    bool quit = false;
    for (Uint64 last = SDL_GetTicks64(); !quit;) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            quit |= event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE);
        Uint64 now = SDL_GetTicks64();
        ag_update(world, (double)(now - last) / 1000);
        last = now;
        draw(renderer, world);
    }
    ag_world_destroy(world);
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
    return 0;
}
