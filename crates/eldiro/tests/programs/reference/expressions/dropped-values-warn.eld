fn save() -> Result<(), String> { Err("full") }
let n = 1
save() # warning
n + 1 # warning
if n > 0 { n } # warning
let _ = save()
print("done")
# out: done
