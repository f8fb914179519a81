# Run as a script: writes OUTPUT, a C++ file that defines NAME as the text of INPUT.
file(READ "${INPUT}" text)
file(WRITE "${OUTPUT}" "namespace contend::bench {\nextern const char* const ${NAME};\n"
  "const char* const ${NAME} = R\"text(${text})text\";\n}\n")
