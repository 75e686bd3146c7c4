subdir('critters')
subdir('blobs')
subdir('ecosystem')
subdir('arena')
