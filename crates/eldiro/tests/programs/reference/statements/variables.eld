let x = 1
let x = f"{x}!"
{
    let x = 2.5
    print(x)
}
print(x)
# out: 2.5
# out: 1!
let (mut a, b): (Float, _) = (0.0, "two")
a += 1.5
print((a, b))
# out: (1.5, "two")
