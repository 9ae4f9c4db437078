//! A game whose entities are scripted in straight lines.
//!
//! The game owns its world, and lends it to the script for each call. Each entity is a run that parks
//! whenever it waits. Halfway through, the script is edited and reloaded, and keeps its score.

use eldiro::{Engine, Error, Function, Opaque, Run, Script, Suspend};

const FRAME_SECONDS: f64 = 0.5;

#[derive(Default)]
struct World {
    seconds: f64,
    entities: Vec<Entity>,
    events: Vec<String>,
}

struct Entity {
    name: &'static str,
    position: Vec2,
}

#[derive(Clone, Copy)]
struct Vec2 {
    x: f32,
    y: f32,
}

/// What a parked entity waits for: the seconds that are left.
struct Wait(f64);

struct Game {
    world: World,
    script: Script,
    behave: Function<fn(&mut World, usize)>,
    behaviours: Vec<Run<()>>,
}

impl Opaque for World {
    const NAME: &'static str = "World";
}

impl Opaque for Vec2 {
    const NAME: &'static str = "Vec2";
}

impl World {
    fn entity(&mut self, id: usize) -> Result<&mut Entity, Error> {
        let unknown = || Error::new(format!("there is no entity {id}"));
        self.entities.get_mut(id).ok_or_else(unknown)
    }

    fn move_to(&mut self, id: usize, position: Vec2) -> Result<(), Error> {
        let entity = self.entity(id)?;
        entity.position = position;
        let event = format!("{} moves to ({}, {})", entity.name, position.x, position.y);
        self.log(&event);
        Ok(())
    }

    fn log(&mut self, event: &str) {
        self.events.push(format!("{:.1} s  {event}", self.seconds));
    }
}

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine
        .register_copy::<Vec2>()
        .register_fn("vec2(x, y)", |x: f32, y: f32| Vec2 { x, y })
        .register_getter("x", |v: &Vec2| v.x)
        .register_getter("y", |v: &Vec2| v.y)
        .register_operator("+", |a: Vec2, b: Vec2| Vec2 {
            x: a.x + b.x,
            y: a.y + b.y,
        })
        .register_fn("wait(seconds)", |seconds: f64| {
            Suspend::<()>::park(Wait(seconds))
        })
        .doc("Lets the game go on for so long.")
        .register_method("name(id)", |world: &mut World, id: usize| {
            world.entity(id).map(|it| it.name)
        })
        .register_method("position(id)", |world: &mut World, id: usize| {
            world.entity(id).map(|it| it.position)
        })
        .register_method("move_to(id, position)", World::move_to)
        .register_method("log(event)", World::log)
        .doc("Tells the player what has happened.");
    engine
}

impl Game {
    fn new(text: &str) -> Result<Self, Error> {
        let mut script = engine().load("behaviour.eld", text)?;
        let entities = [("guard", 0.0), ("miner", 5.0)].map(|(name, y)| Entity {
            name,
            position: Vec2 { x: 0.0, y },
        });
        let mut game = Self {
            world: World {
                entities: entities.into(),
                ..World::default()
            },
            behave: script.function("behave")?,
            script,
            behaviours: Vec::new(),
        };
        game.start_behaviours()?;
        Ok(game)
    }

    fn start_behaviours(&mut self) -> Result<(), Error> {
        self.behaviours.clear();
        for id in 0..self.world.entities.len() {
            let run = self.behave.start(&mut self.script, &mut self.world, id)?;
            self.behaviours.push(run);
        }
        Ok(())
    }

    fn play_frame(&mut self) -> Result<(), Error> {
        self.world.seconds += FRAME_SECONDS;
        for run in &mut self.behaviours {
            if let Some(Wait(left)) = run.request_mut() {
                *left -= FRAME_SECONDS;
                if *left <= 0.0 {
                    run.lend(&mut self.world).resume(&mut self.script, ())?;
                }
            }
        }
        Ok(())
    }

    /// A parked run is in the old code, so each entity starts again where it stands.
    fn reload(&mut self, text: &str) -> Result<(), Error> {
        let report = self.script.reload_with_state(text)?;
        self.world.log(&format!(
            "reloaded, keeping {}",
            report.kept().join(" and ")
        ));
        self.start_behaviours()
    }
}

fn play() -> Result<Vec<String>, Error> {
    let text = include_str!("behaviour.eld");
    let mut game = Game::new(text)?;
    (0..8).try_for_each(|_| game.play_frame())?;
    game.reload(&text.replace("NUGGET = 1", "NUGGET = 10"))?;
    (0..6).try_for_each(|_| game.play_frame())?;
    let gold: i64 = game.script.get("gold")?;
    game.world.log(&format!("the game ends with {gold} gold"));
    Ok(game.world.events)
}

fn main() -> Result<(), Error> {
    println!("{}", play()?.join("\n"));
    Ok(())
}

#[test]
fn the_game_plays_to_its_end() {
    expect_test::expect![[r#"
        1.5 s  miner finds 1 gold
        2.0 s  guard moves to (3, 0)
        3.0 s  miner finds 1 gold
        4.0 s  guard moves to (3, 3)
        4.0 s  reloaded, keeping gold
        5.5 s  miner finds 10 gold
        6.0 s  guard moves to (6, 3)
        7.0 s  miner finds 10 gold
        7.0 s  the game ends with 22 gold"#]]
    .assert_eq(&play().unwrap().join("\n"));
}

/// With this file beside the script, `eldiro check` and editors know the game's functions.
#[test]
fn the_declarations_are_current() {
    expect_test::expect_file!["host.d.eld"].assert_eq(&engine().declarations().unwrap());
}
