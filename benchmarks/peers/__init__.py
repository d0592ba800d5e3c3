"""The programs that rolecall is compared with. These run in the virtual environment."""
