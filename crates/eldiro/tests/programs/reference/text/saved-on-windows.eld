# Saved with a byte-order mark, CRLF, tabs and a no-break space.
let text =	"""
	a
	b
	"""
print([text])
# out: ["a\nb"]