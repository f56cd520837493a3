-- Afterimages: a ring of reused tables for each character, drawn through one SpriteBatch.
local stage = require("stage")

local IMAGES = 6

local function color_at(colors, life)
    local place = life * (#colors / 4 - 1)
    local key = math.floor(place)
    local i, share = key * 4, place - key
    return colors[i + 1] + (colors[i + 5] - colors[i + 1]) * share,
        colors[i + 2] + (colors[i + 6] - colors[i + 2]) * share,
        colors[i + 3] + (colors[i + 7] - colors[i + 3]) * share,
        colors[i + 4] + (colors[i + 8] - colors[i + 4]) * share
end

return function(spec, texture)
    texture:setFilter("nearest")
    local batch = love.graphics.newSpriteBatch(texture, spec.instances * IMAGES, "stream")
    local side = texture:getHeight()
    local scale = spec.sizes[1] / side
    local quads, trails = {}, {}
    for i = 0, stage.FIGURE_FRAMES - 1 do
        quads[i] = love.graphics.newQuad(i * side, 0, side, side, texture:getDimensions())
    end
    for i = 0, spec.instances - 1 do
        trails[i] = { oldest = 0 }
        trails[i].x, trails[i].y = stage.home(i)
        for image = 1, IMAGES do
            trails[i][image] = { x = 0, y = 0, facing = 1, picture = 0, born = -1, life_rate = 1 }
        end
    end

    local function copy(trail, instance, frame)
        local image = trail[trail.oldest + 1]
        image.x, image.y, image.facing, image.picture = stage.character(trail.x, trail.y, instance, frame)
        image.born = frame
        image.life_rate = stage.DT / (spec.lifetime[1] + (spec.lifetime[2] - spec.lifetime[1]) * math.random())
        trail.oldest = (trail.oldest + 1) % IMAGES
    end

    local function add(trail, frame, opacity)
        for i = 0, IMAGES - 1 do
            local image = trail[(trail.oldest + i) % IMAGES + 1]
            local life = (frame - image.born) * image.life_rate
            if life <= 0.9999 then
                local r, g, b, a = color_at(spec.colors, life)
                batch:setColor(r, g, b, a * opacity)
                batch:add(quads[image.picture], image.x, image.y, 0, scale * image.facing, scale, side / 2, side / 2)
            end
        end
    end

    local function play(frame, draw)
        for i = 0, spec.instances - 1 do
            if (frame - i) % spec.interval == 0 then
                copy(trails[i], i, frame)
            end
        end
        if draw then
            batch:clear()
            for i = 0, spec.instances - 1 do
                add(trails[i], frame, spec.binds_look == 1 and stage.power(i, frame) or 1)
            end
            love.graphics.draw(batch)
        end
    end
    return play, function() return batch:getCount() end
end
