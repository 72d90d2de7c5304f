import sys

from sidecue_cli import main

if __name__ == "__main__":
    sys.exit(main())
