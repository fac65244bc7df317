from billow.cli import main

main(prog_name="billow")
