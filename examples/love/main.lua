-- LOVE draws before, between and after an effect, on the screen and on a canvas.
local afterglow = require("afterglow")
local world, canvas

function love.load()
    love.window.setMode(640, 480)
    canvas = love.graphics.newCanvas(320, 320)
    world = afterglow.new_world()
    world:watch(print)
    world:spawn(world:load("effect.json"), afterglow.new_pose())
end

function love.update(dt)
    world:update(dt)
end

local function draw_scene(x, y)
    love.graphics.push("all")
    love.graphics.translate(x, y)
    world:draw(-math.huge, 0)
    love.graphics.setColor(0, 0.8, 0.2)
    love.graphics.rectangle("fill", -40, -40, 80, 80)
    world:draw(0, math.huge)
    love.graphics.pop()
end

function love.draw()
    canvas:renderTo(function()
        love.graphics.clear(0.2, 0.2, 0.2)
        draw_scene(160, 160)
    end)
    draw_scene(320, 240)
    love.graphics.setBlendMode("alpha", "premultiplied")
    love.graphics.draw(canvas, 0, 0, 0, 0.5)
    love.graphics.setBlendMode("alpha")
    love.graphics.print("Edit effect.json and save", 8, 456)
end

function love.keypressed(key)
    if key == "escape" then love.event.quit() end
end

function love.quit()
    world:release()
end
