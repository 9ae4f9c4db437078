pub struct Vec2

impl Vec2 {
    ## It is a value, as a number is: a change to one variable changes no other.
    fn _copy(self) -> Vec2

    fn _get_x(self) -> Float
    fn _get_y(self) -> Float
}

impl Add for Vec2 {
    fn add(self, other: Vec2) -> Vec2
}

pub struct World

impl World {
    ## Tells the player what has happened.
    fn log(mut self, event: String)

    fn move_to(mut self, id: Int, position: Vec2)
    fn name(mut self, id: Int) -> String
    fn position(mut self, id: Int) -> Vec2
}

pub fn vec2(x: Float, y: Float) -> Vec2

## Lets the game go on for so long.
pub fn wait(seconds: Float)
