from stockpicker_assets.cli.main import main

main()
