let n = 2
let plain = """
    one
      "two"\t

    """
let raw = r"""
  a\n
  b
  """
let filled = f"""
    n = {n}
     {{{n + 1}}}
    """
print([plain, raw, filled, """inline"""])
# out: ["one\n  \"two\"\t\n", "a\\n\nb", "n = 2\n {3}", "inline"]
