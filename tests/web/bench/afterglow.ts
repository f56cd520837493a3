import { createWorld, type Instance } from "afterglow";
import { DT, type Open } from "./game";

/** With `resets`, it leaves GL as in a new context. Otherwise it asks for the host's state and puts that back. */
export function afterglow(resets: boolean): Open {
    return async ({ effects, width, height }, gl) => {
        // A run that drops items or makes bad calls measures the wrong work.
        const world = await createWorld({ yDown: true, log: (message) => reportError(new Error(message)) });
        const renderer = world.createRenderer(gl);
        const camera = world.camera2d(0, width, height, 0);
        const pose = world.createPose();
        const instances: Instance[] = [];
        for (const { text } of effects) instances.push((await world.loadEffectText(text)).spawn());
        renderer.prepare();
        return {
            drive(i, x, y, power) {
                pose.position[0] = x;
                pose.position[1] = y;
                instances[i].setPose(pose);
                instances[i].setFloat("power", power);
            },
            update: () => world.update(DT),
            draw() {
                world.buildDrawList(camera);
                gl.clear(gl.COLOR_BUFFER_BIT);
                if (resets) renderer.begin("reset");
                renderer.draw();
                if (resets) renderer.end();
            },
            items: () => world.stats().items,
        };
    };
}
