from hypotaxis.cli.main import main

main()
