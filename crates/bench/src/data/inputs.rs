//! The input files, which come out the same at every run.

use std::io::{self, BufWriter, Write};

use fastrand::Rng;

/// A file of records.
pub(super) struct Format {
    opening: &'static str,
    /// Makes the record with this number.
    record: fn(&mut Rng, usize) -> String,
    separator: &'static str,
    closing: &'static str,
}

pub(super) const LOG: Format = Format {
    opening: "",
    record: request,
    separator: "\n",
    closing: "\n",
};

pub(super) const JSON: Format = Format {
    opening: "[",
    record: order,
    separator: ",",
    closing: "]",
};

pub(super) const CSV: Format = Format {
    opening: "id,customer,city,product,quantity,price\n",
    record: sale,
    separator: "\n",
    closing: "\n",
};

impl Format {
    /// Writes records until they fill `len` bytes.
    pub(super) fn write(&self, file: impl Write, len: usize) -> io::Result<()> {
        let (mut file, mut rng) = (BufWriter::new(file), Rng::with_seed(1));
        let (mut count, mut written) = (0, 0);
        while written < len {
            let before = if count == 0 {
                self.opening
            } else {
                self.separator
            };
            let record = (self.record)(&mut rng, count);
            write!(file, "{before}{record}")?;
            written += before.len() + record.len();
            count += 1;
        }
        write!(file, "{}", self.closing)?;
        file.flush()
    }
}

const CITIES: &[&str] = &[
    "Oslo",
    "Lisbon",
    "Zürich",
    "Nairobi",
    "São Paulo",
    "Osaka",
    "Toronto",
];
const PRODUCTS: &[&str] = &[
    "green tea",
    "rye bread",
    "olive oil",
    "coffee",
    "basmati rice",
    "honey",
];

/// A line of the Common Log Format.
fn request(rng: &mut Rng, number: usize) -> String {
    let (hour, minute, second) = (number / 36_000 % 24, number / 600 % 60, number / 10 % 60);
    format!(
        "192.0.2.{} - - [09/Mar/2024:{hour:02}:{minute:02}:{second:02} +0000] \
         \"{} /{}/{} HTTP/1.1\" {} {}",
        rng.u8(..),
        pick(rng, &["GET", "GET", "GET", "POST"]),
        pick(rng, &["docs", "images", "api/orders", "products"]),
        rng.u32(..250),
        pick(rng, &["200", "200", "200", "200", "304", "404", "500"]),
        rng.u32(..100_000),
    )
}

fn order(rng: &mut Rng, number: usize) -> String {
    let count = rng.u32(1..=4);
    let items = Vec::from_iter((0..count).map(|_| {
        let (product, quantity, price) = (pick(rng, PRODUCTS), rng.u32(1..20), price(rng));
        format!(r#"{{"product":"{product}","quantity":{quantity},"price":{price}}}"#)
    }));
    let (street, city) = (rng.u32(1..500), pick(rng, CITIES));
    let address = format!(r#"{{"street":"{street} Station Road","city":"{city}"}}"#);
    let (customer, paid, items) = (customer(rng), rng.bool(), items.join(","));
    let note = pick(
        rng,
        &["null", "null", r#""ring twice, ask for \"dispatch\"""#],
    );
    format!(
        r#"{{"id":{number},"customer":"{customer}","paid":{paid},"note":{note},"address":{address},"items":[{items}]}}"#
    )
}

fn sale(rng: &mut Rng, number: usize) -> String {
    let (customer, city, product) = (customer(rng), pick(rng, CITIES), pick(rng, PRODUCTS));
    let (quantity, price) = (rng.u32(1..20), price(rng));
    format!("{number},{customer},{city},{product},{quantity},{price}")
}

fn customer(rng: &mut Rng) -> String {
    format!("customer-{}", rng.u32(..100_000))
}

/// It never ends in 0, so every language writes it back as it was.
fn price(rng: &mut Rng) -> String {
    format!("{}.{}{}", rng.u32(..100), rng.u32(..10), rng.u32(1..10))
}

fn pick(rng: &mut Rng, words: &[&'static str]) -> &'static str {
    words[rng.u32(..words.len() as u32) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orders_are_one_json_document_of_the_length_asked_for() {
        let mut bytes = Vec::new();
        JSON.write(&mut bytes, 10_000).unwrap();
        let orders: Vec<serde_json::Value> = serde_json::from_slice(&bytes).unwrap();
        assert_eq!(orders[3]["id"], 3);
        assert!((10_000..10_500).contains(&bytes.len()), "{}", bytes.len());
    }
}
