// Posts each show's frames as one tall picture.
import * as THREE from "three";
import { cameraOf, postPicture } from "/page.js";

/** A renderer that passes for a graphics card with the fewest draw buffers, so that those settings are tested too. */
function asCard() {
	const renderer = new THREE.WebGLRenderer();
	const gl = renderer.getContext();
	const answers = { [gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL]: "a card", [gl.MAX_DRAW_BUFFERS]: 4 };
	const own = gl.getParameter.bind(gl);
	gl.getParameter = (name) => answers[name] ?? own(name);
	return renderer;
}

export default async function (shows) {
	const [plain, card] = [new THREE.WebGLRenderer(), asCard()];
	const ground = new THREE.Mesh(new THREE.PlaneGeometry(2000, 2000).rotateX(-Math.PI / 2), new THREE.MeshBasicMaterial({ color: 0 }));
	for (const show of shows) {
		const renderer = show.card ? card : plain;
		renderer.setSize(show.side, show.side);
		const effect = await (await import(show.module)).load(renderer, { followPaths: true });
		const scene = new THREE.Scene().add(effect);
		if (show.ground) scene.add(ground);
		const camera = cameraOf(show);
		const strip = Object.assign(document.createElement("canvas"), { width: show.side, height: show.side * show.frames.length });
		const context = strip.getContext("2d", { willReadFrequently: true });
		for (let frame = 1; frame <= show.frames.at(-1); frame++) {
			effect.update(1 / show.fps);
			if (!show.frames.includes(frame)) continue;
			if (show.follow) camera.position.fromArray(show.eye).add(effect.positionOf(show.follow));
			renderer.render(scene, camera);
			context.drawImage(renderer.domElement, 0, show.side * show.frames.indexOf(frame));
		}
		if (renderer.getContext().isContextLost()) throw new Error(`The context was lost in ${show.module}`);
		postPicture(strip);
		effect.dispose();
	}
}
