let NUGGET = 1

let mut gold = 0

## The game starts this once for each entity.
fn behave(world: World, id: Int) {
    match world.name(id) {
        "guard" => patrol(world, id)
        _ => dig(world)
    }
}

fn patrol(world: World, id: Int) {
    loop {
        for step in [vec2(3.0, 0.0), vec2(0.0, 3.0), vec2(-3.0, -3.0)] {
            wait(2.0)
            world.move_to(id, world.position(id) + step)
        }
    }
}

fn dig(world: World) {
    loop {
        wait(1.5)
        gold += NUGGET
        world.log(f"miner finds {NUGGET} gold")
    }
}
