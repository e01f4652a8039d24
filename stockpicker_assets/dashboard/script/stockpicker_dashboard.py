"""Run again from the top at every click."""

from stockpicker_assets.dashboard.app import main

main()
