from xlkappa.cli import main

main()
