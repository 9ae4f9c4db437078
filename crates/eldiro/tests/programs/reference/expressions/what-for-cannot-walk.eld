for _ in 3 {} # compile-error
for _ in Some(1) {} # compile-error
for _ in (1, 2) {} # compile-error
