from evalgate_core.cli.main import main

main()
