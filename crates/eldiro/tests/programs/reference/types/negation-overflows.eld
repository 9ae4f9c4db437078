let least = Int::MIN
print(-least) # runtime-error
