import sys

from newsclip.cli import main

sys.exit(main())
