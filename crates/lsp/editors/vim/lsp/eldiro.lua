---@type vim.lsp.Config
return {
  cmd = { "eldiro", "lsp" },
  filetypes = { "eldiro" },
  root_markers = { ".git", "main.eld" },
}
