subdir('critters')
subdir('arena')
