-- Starts the language server for Eldiro buffers, and adds `:EldiroTree`.

if vim.g.loaded_eldiro or vim.fn.has("nvim-0.11") == 0 then
  return
end
vim.g.loaded_eldiro = true

vim.lsp.enable("eldiro")

vim.api.nvim_create_user_command("EldiroTree", function(command)
  require("eldiro.tree").show(command)
end, {
  desc = "Show a stage of the compiler for this file, or for a range of lines",
  nargs = 1,
  range = true,
  complete = function(prefix)
    return require("eldiro.tree").stages(prefix)
  end,
})
