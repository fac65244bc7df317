from billow.cli import main

main()
