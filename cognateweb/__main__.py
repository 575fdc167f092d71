import sys

from cognateweb.cli import main

sys.exit(main())
