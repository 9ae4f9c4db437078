#![cfg(test)]

mod fold;
mod literals;
mod outline;
mod views;

fn root(text: &str) -> ast::Root {
    ast::Root::cast(parser::parse(text).syntax()).unwrap()
}

fn expr(text: &str) -> ast::Expr {
    root(text).tail().unwrap()
}
