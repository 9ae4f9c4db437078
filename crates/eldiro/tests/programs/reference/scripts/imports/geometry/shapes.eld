print("shapes")
pub let made: List<Int> = []
pub struct Circle { radius: Float }
pub enum Kind { Round }
impl Circle { fn kind(self) -> Kind { Kind::Round } }
pub fn area(circle: Circle) -> Float { 3.0 * circle.radius * circle.radius }
