from spsa.cli import main

main()
