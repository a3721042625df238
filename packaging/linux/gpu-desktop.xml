<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gpu-desktop-project">
    <comment>GPU Desktop project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gpu-desktop"/>
    <glob pattern="*.gpuproj"/>
  </mime-type>
</mime-info>
