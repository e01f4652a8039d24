from resources.models.child.serve import main

main()
