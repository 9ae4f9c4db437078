let word = "héllo"
print((word.len(), word[0..3], word[3..], word[..=0], word.find("l")))
# out: (6, "hé", "llo", "h", Some(3))
print(word[0..2]) # runtime-error
