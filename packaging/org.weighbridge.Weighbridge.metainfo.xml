<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.weighbridge.Weighbridge</id>
  <name>Weighbridge</name>
  <summary>Inspect, compare and convert model checkpoints</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Weighbridge shows what is in a model checkpoint, what differs between two, and what a conversion will do before
      it is written. It reads safetensors, PyTorch, NumPy and GGUF files of any size, and never runs code from them.
    </p>
  </description>
  <launchable type="desktop-id">org.weighbridge.Weighbridge.desktop</launchable>
  <provides>
    <binary>weighbridge</binary>
    <mediatype>application/x-safetensors</mediatype>
    <mediatype>application/x-pytorch-checkpoint</mediatype>
    <mediatype>application/x-gguf</mediatype>
    <mediatype>application/x-numpy-data</mediatype>
    <mediatype>application/x-numpy-archive</mediatype>
    <mediatype>application/x-npytens</mediatype>
  </provides>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
  <content_rating type="oars-1.1"/>
</component>
