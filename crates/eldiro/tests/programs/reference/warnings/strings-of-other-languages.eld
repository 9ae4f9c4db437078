let r = 3
print(r)
# out: 3
let pattern = r#"\d+ "x""# # warning
print(pattern)
# out: 3
# err: a raw string takes no `#`

print("\033[1m".len()) # warning
print(f"\033[{r}m".len()) # warning
print((r"\033".len(), "\\033\0".len()))
# out: 6
# out: 6
# out: (4, 5)
# err: write `\u{1b}`
