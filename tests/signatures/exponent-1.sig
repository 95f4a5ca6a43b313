-----BEGIN SSH SIGNATURE-----
U1NIU0lHAAAAAQAAARUAAAAHc3NoLXJzYQAAAAEBAAABAQCePX3KUzbAKV/y79n0OMt3cW
R3FHF0XVfsKXqNBNkUnCgVZuvWBMYqYL3Mo9Ptc7yG53Kr++ZKTgw6H64wiF7wDh6u+SQW
uNU4lCBEonHD7RIND6Xj7MACu1gNHP6T20h0+0nuEObKUOD8XJ7YCOOzgkpRCgRSuvsjwY
HAYdfCj4NNaID0R4BMFEcW4fEH3V43kM5I02er9du/lKVHZ5fm9NK18sj26PbGG7eJ1Mn2
Mirvj4b+5+3/kj+sCKdpAvpkyxqxgH85lK/sUXOEl9WcaBkfRQqaRl9dXZI/4dJAOJpJfs
IiCjsIEUSFLRpwgyIPemVxoaLUhQdUwSFDnQDzAAAAEWdvbGRwYXRoLWFwcHJvdmFsAAAA
AAAAAAZzaGE1MTIAAAEUAAAADHJzYS1zaGEyLTUxMgAAAQAAAf////////////////////
//////////////////////////////////////////////////////////////////////
//////////////////////////////////////////////////////////////////////
//////////////////////////////////////////////////////////////////ADBR
MA0GCWCGSAFlAwQCAwUABEDYM2b1N8bihzYmjGN1VOB/UpfHUPWxKttBHDT63HA30exHrs
/4GuY2XLRO3Sq6cVRgVCv2zf7p4JX5gjfoTrL3
-----END SSH SIGNATURE-----
