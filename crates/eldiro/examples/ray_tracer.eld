# Draws three balls in sunlight, with shadows and reflections, as a binary PPM image.
#
#     eldiro run ray_tracer.eld [--width PIXELS] [--height PIXELS] FILE

use std::{env, fs}

struct Options { width: Int = 640, height: Int = 360 }

## A point, a direction, or the red, green and blue of a colour.
struct Vec3 { x: Float, y: Float, z: Float }

fn vec3(x: Float, y: Float, z: Float) -> Vec3 { Vec3 { x, y, z } }
fn dot(a: Vec3, b: Vec3) -> Float { a.x * b.x + a.y * b.y + a.z * b.z }
fn unit(v: Vec3) -> Vec3 { v * (1.0 / dot(v, v).sqrt()) }
fn mix(a: Vec3, b: Vec3, share: Float) -> Vec3 { a + (b - a) * share }

impl Add for Vec3 {
    fn add(self, v: Vec3) -> Vec3 { vec3(self.x + v.x, self.y + v.y, self.z + v.z) }
}
impl Sub for Vec3 { fn sub(self, v: Vec3) -> Vec3 { self + v * -1.0 } }
impl Mul<Float> for Vec3 {
    fn mul(self, k: Float) -> Vec3 { vec3(self.x * k, self.y * k, self.z * k) }
}

struct Ray { origin: Vec3, direction: Vec3 }
struct Ball { centre: Vec3, radius: Float, colour: Vec3, shine: Float = 0.2 }

let sun = unit(vec3(-1.0, 2.0, -1.0))
let balls = [
    Ball { centre: vec3(-2.1, 0.0, 5.0), radius: 1.0, colour: vec3(0.9, 0.1, 0.1) },
    Ball { centre: vec3(0.0, 0.0, 6.0), radius: 1.0, colour: vec3(0.6, 0.6, 0.6), shine: 0.8 },
    Ball { centre: vec3(2.1, 0.0, 5.0), radius: 1.0, colour: vec3(0.1, 0.2, 0.9) },
    # The ground.
    Ball { centre: vec3(0.0, -1001.0, 5.0), radius: 1000.0, colour: vec3(0.2, 0.6, 0.2) },
]

## How far the ray goes to meet the ball. A ray that leaves a surface does not meet it again.
fn distance(ray: Ray, ball: Ball) -> Option<Float> {
    let offset = ball.centre - ray.origin
    let along = dot(offset, ray.direction)
    let half_chord_squared = ball.radius * ball.radius - (dot(offset, offset) - along * along)
    if half_chord_squared < 0.0 { return None }
    Some(along - half_chord_squared.sqrt()).filter(|distance| distance > 1e-6)
}

fn first_hit(ray: Ray) -> Option<(Float, Ball)> {
    balls.iter().filter_map(|ball| Some((distance(ray, ball)?, ball))).min_by_key(|hit| hit.0)
}

## The colour that is seen along a ray.
fn trace(ray: Ray, bounces: Int = 4) -> Vec3 {
    let Some((distance, ball)) = first_hit(ray) else {
        return mix(vec3(1.0, 1.0, 1.0), vec3(0.2, 0.4, 1.0), ray.direction.y.abs().sqrt())
    }
    let point = ray.origin + ray.direction * distance
    let normal = unit(point - ball.centre)
    let is_shaded = first_hit(Ray { origin: point, direction: sun }).is_some()
    let light = if is_shaded { 0.0 } else { dot(normal, sun).max(0.0) }
    let colour = ball.colour * (0.1 + 0.9 * light)
    if bounces == 0 { return colour }
    let direction = ray.direction - normal * (2.0 * dot(ray.direction, normal))
    mix(colour, trace(Ray { origin: point, direction }, bounces - 1), ball.shine)
}

let (Options { width, height }, paths) = env::options()?
if paths.len() != 1 { Err("name one file to write, or see --help")? }
if width < 1 || height < 1 { Err("an image needs at least one pixel")? }

let image = f"P6\n{width} {height}\n255\n".to_bytes()
for row in 0..height {
    for column in 0..width {
        let aim = vec3((column - width / 2) as Float, (height / 2 - row) as Float, height as Float)
        let Vec3 { x, y, z } = trace(Ray { origin: vec3(0.0, 0.0, 0.0), direction: unit(aim) })
        # The square root makes up for how a screen darkens the middle tones.
        for part in [x, y, z] { image.push((255.0 * part.clamp(0.0, 1.0).sqrt()).round() as Int) }
    }
}
fs::write_bytes(paths[0], image)?
