clyde_pass(images_pass.cpp)
clyde_findings(images_findings.cpp)
