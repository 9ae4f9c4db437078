/** @typedef {{ origin: Vec3, direction: Vec3 }} Ray */
/** @typedef {{ distance: number, point: Vec3, normal: Vec3, sphere: Sphere }} Hit */
/** @typedef {{ position: Vec3, color: Vec3 }} Light */

class Vec3 {
  /** @param {number} x @param {number} y @param {number} z */
  constructor(x, y, z) { this.x = x; this.y = y; this.z = z; }
  /** @param {Vec3} o */
  add(o) { return new Vec3(this.x + o.x, this.y + o.y, this.z + o.z); }
  /** @param {Vec3} o */
  sub(o) { return new Vec3(this.x - o.x, this.y - o.y, this.z - o.z); }
  /** @param {Vec3} o */
  mul(o) { return new Vec3(this.x * o.x, this.y * o.y, this.z * o.z); }
  /** @param {number} k */
  scale(k) { return new Vec3(this.x * k, this.y * k, this.z * k); }
  /** @param {Vec3} o */
  dot(o) { return this.x * o.x + this.y * o.y + this.z * o.z; }
  unit() { return this.scale(1 / Math.sqrt(this.dot(this))); }
}
/** @param {number} x @param {number} y @param {number} z */
const vec = (x, y, z) => new Vec3(x, y, z);

class Sphere {
  /** @param {Vec3} center @param {number} radius @param {Vec3} color @param {number} mirror */
  constructor(center, radius, color, mirror) { this.center = center; this.radius = radius; this.color = color; this.mirror = mirror; }
  /** @param {Ray} ray @param {number} limit @returns {Hit | null} */
  intersect(ray, limit) {
    const offset = ray.origin.sub(this.center);
    const b = offset.dot(ray.direction);
    const d = b * b - offset.dot(offset) + this.radius * this.radius;
    if (d < 0) return null;
    const distance = -b - Math.sqrt(d);
    if (distance < 0.0001 || distance > limit) return null;
    const point = ray.origin.add(ray.direction.scale(distance));
    return { distance, point, normal: point.sub(this.center).unit(), sphere: this };
  }
}
class Scene {
  /** @param {Sphere[]} spheres @param {Light[]} lights */
  constructor(spheres, lights) { this.spheres = spheres; this.lights = lights; }
  /** @param {Ray} ray */
  nearest(ray) {
    let best = null, limit = 1e9;
    for (const sphere of this.spheres) {
      const hit = sphere.intersect(ray, limit);
      if (hit) { limit = hit.distance; best = hit; }
    }
    return best;
  }
  /** @param {Hit} hit @param {Vec3} bounce */
  shade(hit, bounce) {
    let color = hit.sphere.color.scale(0.1);
    for (const light of this.lights) {
      const direction = light.position.sub(hit.point).unit();
      const lambert = direction.dot(hit.normal);
      if (lambert <= 0 || this.nearest({ origin: hit.point, direction })) continue;
      color = color.add(hit.sphere.color.mul(light.color).scale(lambert));
      const s = direction.dot(bounce);
      if (s > 0) color = color.add(light.color.scale(s * s * s * s * 0.3));
    }
    return color;
  }
  /** @param {Ray} ray @param {number} depth @returns {Vec3} */
  trace(ray, depth) {
    const hit = this.nearest(ray);
    if (!hit) return vec(0.3, 0.4, 0.6).scale(1 - ray.direction.y * 0.5);
    const bounce = ray.direction.sub(hit.normal.scale(2 * ray.direction.dot(hit.normal)));
    const color = this.shade(hit, bounce);
    if (depth === 0) return color;
    const mirrored = this.trace({ origin: hit.point, direction: bounce }, depth - 1);
    return color.scale(1 - hit.sphere.mirror).add(mirrored.scale(hit.sphere.mirror));
  }
}
const spheres = [new Sphere(vec(0, -1001, 0), 1000, vec(0.6, 0.6, 0.5), 0.3)];
for (let i = 0; i < 6; i++) {
  const column = i % 3, row = Math.floor(i / 3);
  spheres.push(new Sphere(vec(column * 2.2 - 2.2, row * 1.5, 4 + row * 2), 1, vec(0.2 + column * 0.3, 0.8 - row * 0.4, 0.5), 0.5));
}
const scene = new Scene(spheres, [
  { position: vec(-5, 8, -2), color: vec(0.7, 0.6, 0.5) },
  { position: vec(6, 5, 0), color: vec(0.3, 0.4, 0.5) },
]);
const size = 288;
const image = Array.from({ length: size * size }, () => vec(0, 0, 0));
for (let pass = 0; pass < 3; pass++) {
  const jitter = pass / 3;
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const direction = vec((x + jitter) / size - 0.5, 0.4 - (y + jitter) / size, 0.9).unit();
      image[y * size + x] = image[y * size + x].add(scene.trace({ origin: vec(0, 0.8, -1), direction }, 4));
    }
  }
}
const total = image.reduce((a, b) => a.add(b), vec(0, 0, 0));
console.log(`${total.x.toFixed(3)} ${total.y.toFixed(3)} ${total.z.toFixed(3)}`);
