-- `:EldiroTree`, which asks the language server for a stage of the compiler.

local M = {}

---@class eldiro.Stage
---@field name string
---@field description string

local START_TIMEOUT_MS = 2000
local REPLY_TIMEOUT_MS = 60000

---@return vim.lsp.Client?
local function attached_client()
  return vim.lsp.get_clients({ bufnr = 0, name = "eldiro" })[1]
end

--- The text of a stage, or else the reason that there is none.
---@param stage string
---@param range lsp.Range?
---@return string? text
---@return string? reason
local function request(stage, range)
  if vim.bo.filetype ~= "eldiro" then
    return nil, "this is not an Eldiro buffer"
  end
  -- The server may still be starting, as under `nvim a.eld -c "EldiroTree mir"`.
  vim.wait(START_TIMEOUT_MS, function()
    return attached_client() ~= nil
  end, 10)
  local client = attached_client()
  if not client then
    return nil, "`eldiro lsp` is not running for this buffer; see `:checkhealth vim.lsp`"
  end
  local document = vim.lsp.util.make_text_document_params()
  local params = { textDocument = document, stage = stage, range = range }
  -- Given `0` for the buffer, Neovim would not first send the changes that it holds back.
  local buffer = vim.api.nvim_get_current_buf()
  local reply, failure = client:request_sync("eldiro/tree", params, REPLY_TIMEOUT_MS, buffer)
  if not reply then
    return nil, "`eldiro lsp` has not answered: " .. (failure or "it has stopped")
  end
  return reply.result, reply.err and reply.err.message
end

--- The tab page has one window for stages, so that each replaces the last.
---@param text string
---@param modifiers vim.api.keyset.parse_cmd.mods
local function display(text, modifiers)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n", { trimempty = true }))
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = "eldirotree"
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if vim.bo[vim.api.nvim_win_get_buf(window)].filetype == "eldirotree" then
      return vim.api.nvim_win_set_buf(window, buffer)
    end
  end
  local source = vim.api.nvim_get_current_win()
  vim.cmd.sbuffer({ buffer, mods = modifiers })
  vim.api.nvim_set_current_win(source)
end

---@param command vim.api.keyset.create_user_command.command_args
function M.show(command)
  ---@type lsp.Range
  local lines = {
    start = { line = command.line1 - 1, character = 0 },
    ["end"] = { line = command.line2, character = 0 },
  }
  local text, reason = request(vim.trim(command.args), command.range > 0 and lines or nil)
  if text then
    display(text, command.smods)
  else
    vim.api.nvim_echo({ { reason, "ErrorMsg" } }, true, {})
  end
end

--- The names of the stages that start with a prefix.
---@param prefix string
---@return string[]
function M.stages(prefix)
  local client = attached_client()
  ---@type eldiro.Stage[]
  local stages = client and vim.tbl_get(client.server_capabilities, "experimental", "stages") or {}
  local names = {}
  for _, stage in ipairs(stages) do
    if vim.startswith(stage.name, prefix) then
      table.insert(names, stage.name)
    end
  end
  return names
end

return M
