-- Works a kernel as a user would, through the shipped set-up, and writes what Neovim shows.
local seen = {}

local function wait_for(condition) assert(vim.wait(120000, condition, 20), "it never came about") end

local function diagnostics()
  return vim.tbl_map(function(each)
    local text = vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})
    return { line = each.lnum + 1, text = text[1], code = each.code }
  end, vim.diagnostic.get(0))
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function has(pattern) return function() return vim.fn.search(pattern, "nw") > 0 end end

local function work()
  vim.cmd("edit größe.cl")
  wait_for(function() return #vim.diagnostic.get(0) > 0 end)
  seen.typed = diagnostics()
  vim.cmd("%s/factr/factor/")
  wait_for(function() return #vim.diagnostic.get(0) == 0 end)

  go_to([[= \zsfactor]])
  vim.lsp.buf.definition()
  wait_for(function() return vim.fn.line(".") == 1 end)
  seen.definition = vim.fn.expand("<cword>")
  vim.lsp.buf.rename("gain")
  wait_for(has("= gain"))

  go_to("scale")
  vim.lsp.codelens.refresh()
  wait_for(function() return #vim.lsp.codelens.get(vim.fn.bufnr()) > 0 end)
  vim.ui.select = function(lenses, _, choose) choose(lenses[1]) end
  vim.lsp.codelens.run()
  wait_for(function() return #vim.diagnostic.get(0) > 0 end)
  seen.ran = diagnostics()

  vim.lsp.buf.formatting_sync(nil, 120000)
  vim.cmd("wall")
end

local worked, problem = xpcall(work, debug.traceback)
seen.problem = not worked and problem or nil
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("qall!")
