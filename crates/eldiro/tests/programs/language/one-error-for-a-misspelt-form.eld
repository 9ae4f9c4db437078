# Each mistake is blamed where it is made, and not again where its names are used.
let found = Some(1)
if (let Some(n) = found) && n > 0 { # compile-error
    print(n)
}
if found.is_none() || let Some(n) = found { # compile-error
    print(n)
}
match 1 {
    limit if let Some(n) = found => { # compile-error
        print(n + limit)
    }
    _ => {}
}

let size = 'pick: { # compile-error
    break 'pick 1
}
print(size + 1)

let next = |n = 1| n + 1 # compile-error
print(next())
let fn same<T>( # compile-error
    value: T,
) -> T { value }
print((same(1), same("a")))

trait Source {
    type Item # compile-error
    fn next(self) -> Option<Self::Item>
}
