export default {
    base: "./",
    build: { rolldownOptions: { input: ["index.html", "three.html", "pixi.html", "phaser.html"] } },
};
