clyde_library(USES cli/lsp cli/options cli/reports)
