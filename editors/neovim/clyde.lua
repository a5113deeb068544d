-- Starts `clyde lsp` for OpenCL C. Copy this file to ~/.config/nvim/plugin/. It needs Neovim 0.7.
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = { "*.cl", "*.clh" },
  callback = function(event)
    vim.bo[event.buf].filetype = "opencl"
    vim.bo[event.buf].syntax = "c"
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    client = client or vim.lsp.start_client({
      name = "clyde",
      cmd = { "clyde", "lsp" },
      root_dir = vim.fn.getcwd(),
      -- The server waits for a pause itself.
      flags = { debounce_text_changes = 0 },
      on_exit = function() client = nil end,
    })
    vim.lsp.buf_attach_client(event.buf, client)
    vim.api.nvim_create_autocmd({ "DiagnosticChanged", "CursorHold" }, {
      buffer = event.buf,
      callback = function() vim.lsp.codelens.refresh() end,
    })
  end,
})

-- So that a run sees a launch file's unsaved text, and its mistakes are marked.
vim.api.nvim_create_autocmd("BufRead", {
  pattern = "*.toml",
  callback = function(event)
    if client then vim.lsp.buf_attach_client(event.buf, client) end
  end,
})
