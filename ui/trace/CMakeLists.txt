clyde_library(USES ui/editor ui/explorer ui/profile)
