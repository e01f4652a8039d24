"""Delivery to Telegram, through a sealed child that has the bot's token and one address."""

TOKEN_VARIABLE = "TELEGRAM_BOT_TOKEN"
