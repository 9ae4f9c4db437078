const path = require("node:path");

const REPOSITORY = path.resolve(__dirname, "../../../../..");

/** The binary under test, which `cargo build` makes. */
const ELDIRO = path.resolve(process.env.ELDIRO ?? path.join(REPOSITORY, "target/debug/eldiro"));

module.exports = { ELDIRO, REPOSITORY };
