from tui_dropout.cli import main

raise SystemExit(main())
